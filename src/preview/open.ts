import type { Decision, EventOf, Host } from "../host/contract/index.ts";
import { getCallKey } from "./call.ts";
import { buildUnreviewedDecision, resolveGate, waitForVerdict } from "./gate.ts";
import { UnavailableError } from "./neovim/connection.ts";
import { findNeovim } from "./neovim/find.ts";
import { callLua, getChannelId } from "./neovim/remote.ts";
import type { Addresses } from "./neovim/sockets.ts";
import { type Mark, resolveEditPath } from "./proposal/change.ts";
import { proposeEdits } from "./proposal/edits.ts";
import { addSessionAddress } from "./session-addresses.ts";
import type { Settings } from "./settings.ts";
import { buildFileViews } from "./view/file.ts";

type PreToolEvent = EventOf<"pre-tool">;

/** The result of `open` in lua/remote.lua. */
interface OpenResult {
  status: "opened" | "delayed" | "skipped" | "blocked";
  isInView: boolean;
}

/** The minimum `busyMs` under a gate, where a busy Neovim costs a prompt or a rejection. */
const GATE_TIMEOUT_MS = 2000;

/** Shows `event` in the project's Neovim, if there is one, and returns the gate's decision, if there is one. */
export async function openPreview(
  event: PreToolEvent,
  host: Host,
  addresses: Addresses,
  settings: Settings,
): Promise<Decision | undefined> {
  try {
    return await showPreview(event, host, addresses, settings);
  } catch (error) {
    const isUnavailable = error instanceof UnavailableError;
    if (!isUnavailable) (await import("../store/faults.ts")).logFault(host.name, error);
    if (resolveGate(event, settings) !== "editor") return undefined;
    return buildUnreviewedDecision(event, isUnavailable ? `Neovim ${error.message}` : "pith failed to show it");
  }
}

async function showPreview(
  event: PreToolEvent,
  host: Host,
  addresses: Addresses,
  settings: Settings,
): Promise<Decision | undefined> {
  const changes = proposeEdits(event.edits ?? [], event.cwd, host.editHabits);
  const { command = "", folder: directory = "." } = event.shell ?? {};
  const marks: Mark[] = event.edits?.length
    ? changes.map(({ path, status }) => ({ path, status }))
    : (await import("./proposal/shell.ts")).findShellMarks(command, resolveEditPath(event.cwd, directory));
  if (marks.length === 0) return;

  const paths = marks.map(({ path }) => path);
  const requestedGate = resolveGate(event, settings);
  const timeoutMs = Math.max(settings.busyMs, requestedGate === "host" ? 0 : GATE_TIMEOUT_MS);
  const neovim = await findNeovim(addresses, event.cwd, paths, timeoutMs);
  using connection = neovim?.connection;
  if (!neovim || !connection) return;
  // The search can find a plugin's headless Neovim, in which no user could review.
  const gate = neovim.hasUi || neovim.namedBy ? requestedGate : "host";
  if (!neovim.isSupported) {
    return gate === "editor" ? buildUnreviewedDecision(event, "Neovim is older than 0.10") : undefined;
  }

  const isSkipped = settings.skipAutoAccepted && event.autoAccepted && gate === "host";
  const { layout, focus, fold, visibleOnly, keys } = settings;
  const channel = gate === "editor" ? await getChannelId(connection) : undefined;
  addSessionAddress(event.session, connection.address);
  const { status, isInView } = await callLua<OpenResult>(connection, "open", {
    ...getCallKey(event),
    ...{ layout, focus, fold, visibleOnly, keys, marks, channel },
    host: host.displayName,
    delayMs: gate === "host" ? getDelayMs(event, settings) : 0,
    files: isSkipped ? [] : buildFileViews(changes, layout),
  });
  if (channel && status === "blocked") return buildUnreviewedDecision(event, "Neovim's command-line window is open");
  if (channel && status === "opened") return await waitForVerdict(connection, channel, event, settings);
  if (gate === "ask" && isInView) return { kind: "ask", reason: "The change is shown in Neovim." };
}

/** The less likely the host is to prompt, the more likely a pending call is only slow, so the longer the delay. */
function getDelayMs({ autoAccepted }: PreToolEvent, { delayMs }: Settings): number {
  if (autoAccepted === undefined) return delayMs * 2;
  return autoAccepted ? delayMs * 4 : delayMs;
}
