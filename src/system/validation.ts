import * as v from "valibot";

export interface ValidationIssue {
  /** Such as `fold[0].lines`. Empty for the whole value. */
  field: string;
  /** Completes a sentence that starts with the field. */
  message: string;
  /** The field is unknown. The value is usable without it. */
  ignored?: boolean;
}

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  Array: "a list",
  Object: "an object",
  number: "a whole number",
  boolean: "true or false",
  Function: "a function",
};

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function createIntegerSchema(min = Number.MIN_SAFE_INTEGER) {
  return v.pipe(v.number(), v.integer("must be a whole number"), v.minValue(min, `must be ${min} or more`));
}

/** An object whose unknown fields are all reported, each as an issue with `ignored` set. */
export function createStrictObjectSchema<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, undefined> {
  return v.objectWithRest(entries, v.never()) as unknown as v.StrictObjectSchema<Entries, undefined>;
}

/** Returns everything that is wrong with `value`. */
export function findValidationIssues(schema: v.GenericSchema, value: unknown): ValidationIssue[] {
  // valibot accepts an array as an object.
  if (Array.isArray(value) && schema.type.includes("object")) return [{ field: "", message: "must be an object" }];
  return (v.safeParse(schema, value, { abortPipeEarly: true }).issues ?? []).map((issue) => describeIssue(issue, ""));
}

function describeIssue(issue: v.GenericIssue, parentField: string): ValidationIssue {
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${key}`));
  const field = (parentField + steps.join("")).replace(/^\./, "");
  // Of a union's branches, the one whose type matches has the specific message.
  const specific = issue.issues?.find(({ kind, path }) => kind === "validation" || path);
  if (specific) return describeIssue(specific, field);
  if (issue.kind === "validation") return { field, message: issue.message };
  if (issue.type === "never") return { field, message: "is ignored", ignored: true };
  if (issue.input === undefined) return { field, message: "is missing" };
  const expected = (issue.expected ?? "").replace(/^\(|\)$/g, "").split(" | ");
  return { field, message: `must be ${expected.map((type) => TYPE_NAMES[type] ?? type).join(" or ")}` };
}
