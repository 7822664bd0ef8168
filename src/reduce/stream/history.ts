import { getLineTemplate, VARIABLE } from "../analysis/template.ts";
import type { Document, Line } from "../document.ts";

const MAX_TEMPLATE_COUNT = 20_000;
const MAX_TEMPLATE_CHARS = 400;
/** A numeric field with more distinct values is a counter or a measurement, not a status. */
const MAX_STATUS_VALUES = 12;
/** A template needs this many lines before a value can be called new. */
const MIN_BASELINE_COUNT = 2 * MAX_STATUS_VALUES;

interface TemplateRecord {
  count: number;
  /** The values of each numeric field, until there are more than `MAX_STATUS_VALUES`. */
  fieldValues: Set<string>[];
}

/** What the earlier chunks of a slow command contained. */
export class OutputHistory {
  isTestRun = false;
  passingTestCount = 0;
  private readonly records = new Map<string, TemplateRecord>();

  countOccurrences(line: Line): number {
    return this.records.get(getLineTemplate(line))?.count ?? 0;
  }

  /** Returns the first line with each value that a low-cardinality field of its template has not had before. */
  findNewStatuses(lines: readonly Line[]): Line[] {
    const seenKeys = new Set<string>();
    return lines.filter((line) => {
      const record = this.records.get(getLineTemplate(line));
      if (!record || record.count < MIN_BASELINE_COUNT) return false;
      return getFieldValues(line).some((value, index) => {
        const values = record.fieldValues[index];
        // A timestamp changes slowly, and is never a status.
        if (!values || values.size > MAX_STATUS_VALUES || values.has(value) || value.includes(":")) return false;
        const key = `${index} ${value} ${line.template}`;
        return !seenKeys.has(key) && seenKeys.add(key);
      });
    });
  }

  recordDocument({ lines, isTestRun }: Document): void {
    for (const line of lines) {
      if (line.kind === "test-pass") this.passingTestCount++;
      this.isTestRun ||= isTestRun || line.kind === "test-pass";
      const template = getLineTemplate(line);
      if (line.omission?.reason === "passing-test" || template === "" || template.length > MAX_TEMPLATE_CHARS) continue;
      if (this.records.size >= MAX_TEMPLATE_COUNT) this.evictRareTemplates();
      const record = this.records.getOrInsert(template, { count: 0, fieldValues: [] });
      record.count++;
      getFieldValues(line).forEach((value, index) => {
        record.fieldValues[index] ??= new Set();
        if (record.fieldValues[index].size <= MAX_STATUS_VALUES) record.fieldValues[index].add(value);
      });
    }
  }

  private evictRareTemplates(): void {
    for (const [template, { count }] of this.records) {
      if (count < 3 || this.records.size > MAX_TEMPLATE_COUNT / 2) this.records.delete(template);
    }
  }
}

function getFieldValues({ text }: Line): string[] {
  return text.slice(0, MAX_TEMPLATE_CHARS).match(VARIABLE) ?? [];
}
