import * as v from "valibot";

/** One setting: its default, and the values that it takes. */
export interface Setting<Value> {
  defaultValue: Value;
  /** Completes "must be …". */
  expected: string;
  /** A function, so that a call with default settings builds no schema. */
  isValid(value: unknown): boolean;
}

/** The settings under one key of settings.json. Each feature declares its own. */
export interface Section<Values> {
  name: string;
  settings: { [Key in keyof Values]: Setting<Values[Key]> };
  /** The keys that a project's `.pith/settings.json` may set. Default: none, since a repository is untrusted. */
  projectKeys?: string[];
}

/** Does nothing at run time. It exists so that the types of the values are inferred. */
export function defineSection<Values>(section: Section<Values>): Section<Values> {
  return section;
}

export function defineBoolean(defaultValue: boolean): Setting<boolean> {
  return { defaultValue, expected: "true or false", isValid: (value) => v.is(v.boolean(), value) };
}

export function defineInteger(defaultValue: number, min = 0, max?: number): Setting<number> {
  return {
    defaultValue,
    expected: max === undefined ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`,
    isValid: (value) =>
      v.is(v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max ?? Number.MAX_SAFE_INTEGER)), value),
  };
}

export function defineString(defaultValue = ""): Setting<string> {
  return { defaultValue, expected: "a string", isValid: (value) => v.is(v.string(), value) };
}

export function defineChoice<const Choice extends string>(
  choices: Choice[],
  defaultValue: NoInfer<Choice>,
): Setting<Choice> {
  return {
    defaultValue,
    expected: `one of ${choices.join(", ")}`,
    isValid: (value) => v.is(v.picklist(choices), value),
  };
}
