import { UserError } from "../system/errors.ts";
import type { Feature, Host } from "./contract/index.ts";

export const FEATURES: Feature[] = ["compact", "preview", "turns", "prune"];

/** The feature flags of the command line. */
export interface FeatureOptions {
  with: Feature[];
  without: Feature[];
  rewrite: boolean;
}

export function parseFeatureOptions(added: string, removed: string, rewrite: boolean): FeatureOptions {
  const options = { with: parseFeatures(added), without: parseFeatures(removed), rewrite };
  const conflict = options.with.find((feature) => options.without.includes(feature));
  if (conflict) throw new UserError(`${conflict} is in both --with and --without`);
  return options;
}

function parseFeatures(list: string): Feature[] {
  const names = list.split(/[,\s]+/).filter(Boolean);
  const unknown = names.find((name) => !FEATURES.includes(name as Feature));
  if (unknown) throw new UserError(`"${unknown}" is not a feature; the features are ${FEATURES.join(", ")}`);
  return names as Feature[];
}

/** A first install starts from the defaults, and a later one from what is installed. */
export function chooseFeatures(host: Host, installed: Feature[], options: FeatureOptions): Feature[] {
  const rewrites = host.compaction.route === "rewrite";
  const isRequested = (feature: Feature): boolean =>
    feature === "compact" && rewrites ? options.rewrite : options.with.includes(feature);
  const defaults: Feature[] = rewrites || host.compaction.optIn ? [] : ["compact"];
  const baseFeatures = installed.length > 0 ? installed : defaults;
  return FEATURES.filter(
    (feature) =>
      host.features.includes(feature) &&
      !options.without.includes(feature) &&
      (isRequested(feature) || baseFeatures.includes(feature)),
  );
}

/** The flags of `pith install` that turn a feature on. */
export function formatFeatureFlag(host: Host, feature: Feature): string {
  return feature === "compact" && host.compaction.route === "rewrite" ? "--rewrite" : `--with ${feature}`;
}
