/** One line of `pith doctor`. */
export interface Finding {
  status: "ok" | "warn" | "broken" | "disabled";
  message: string;
  /** The command that repairs it. */
  repair?: string;
}
