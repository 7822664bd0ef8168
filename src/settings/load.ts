import { defu } from "defu";
import { destr } from "destr";
import { isRecord } from "../system/validation.ts";
import { readSettingsFiles, type SettingsFile } from "./files.ts";
import type { Section, Setting } from "./section.ts";

export interface LoadedSettings<Values> {
  values: Values;
  /** Each invalid setting, with its file or variable. The next layer's value is used instead. */
  problems: string[];
  /** Returns the file or the variable that supplies `key`, or "default". */
  getSource(key: string): string;
}

type Layer = Record<string, unknown>;
type AnySection = Section<Layer>;

/** Layers the environment over the project, the user and the defaults. Never throws. */
export function loadSettings<Values>(section: Section<Values>, cwd?: string): LoadedSettings<Values> {
  const untyped = section as AnySection;
  const problems: string[] = [];
  const defaults = Object.fromEntries(
    Object.entries(untyped.settings).map(([key, { defaultValue }]) => [key, defaultValue]),
  );
  const files = readSettingsFiles(cwd);
  const layers = files.map((file) => readFileLayer(untyped, file, problems));
  const environment = readEnvironmentLayer(untyped, problems);
  return {
    values: defu(environment, ...layers, defaults) as Values,
    problems,
    getSource: (key) =>
      key in environment
        ? getVariableName(section.name, key)
        : (files[layers.findIndex((layer) => key in layer)]?.path ?? "default"),
  };
}

function readFileLayer({ name, settings, projectKeys }: AnySection, file: SettingsFile, problems: string[]): Layer {
  if (file.problem) problems.push(file.problem);
  const sectionContent = file.content[name] ?? {};
  if (!isRecord(sectionContent)) {
    problems.push(`${file.path}: ${name} must be an object`);
    return {};
  }
  const layer: Layer = {};
  for (const [key, value] of Object.entries(sectionContent)) {
    const setting = Object.hasOwn(settings, key) ? settings[key] : undefined;
    const location = `${file.path}: ${name}.${key}`;
    if (!setting) problems.push(`${location} is not a setting`);
    else if (file.scope === "project" && !projectKeys?.includes(key))
      problems.push(`${location} is not a project's to set`);
    else if (!setting.isValid(value)) problems.push(`${location} must be ${setting.expected}`);
    else layer[key] = value;
  }
  return layer;
}

/** `compact.maxCaptureBytes` is `PITH_COMPACT_MAX_CAPTURE_BYTES`. */
function getVariableName(sectionName: string, key: string): string {
  return `PITH_${sectionName}_${key.replace(/[A-Z]/g, "_$&")}`.toUpperCase();
}
function readEnvironmentLayer({ name, settings }: AnySection, problems: string[]): Layer {
  const layer: Layer = {};
  for (const [key, setting] of Object.entries(settings)) {
    const variable = getVariableName(name, key);
    const rawText = process.env[variable];
    if (!rawText) continue;
    const value = parseSettingText(rawText, setting);
    if (setting.isValid(value)) layer[key] = value;
    else problems.push(`${variable} must be ${setting.expected}`);
  }
  return layer;
}

export function parseSettingText(rawText: string, { defaultValue }: Setting<unknown>): unknown {
  if (typeof defaultValue === "string") return rawText;
  if (typeof defaultValue === "boolean" && (rawText === "0" || rawText === "1")) return rawText === "1";
  return destr(rawText);
}
