import { maskSecrets } from "../system/secrets.ts";
import type { RawPath } from "./work-tree.ts";

const MAX_PROMPT_CHARS = 200;

/** What editors, `sed -i` and careful agents add to the name of a copy. */
const COPY_SUFFIX = /(~|[._-](bak|backup|old|orig|save|copy|tmp|new|rej|swp|local)\d*|\.\d+)$/i;

export function hasSecretName(path: RawPath): boolean {
  return isSecretName(path) || (COPY_SUFFIX.test(path) && hasSecretName(path.replace(COPY_SUFFIX, "")));
}

function isSecretName(path: RawPath): boolean {
  if (/\.(example|sample|template|dist|pub)(\.(json|ya?ml|toml|ini))?$/i.test(path)) return false;
  return (
    /(^|\/)(\.env([._-][^/]*)?|\.envrc|\.dev\.vars|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd)$/i.test(path) ||
    /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)[^/]*|\.git-credentials|kubeconfig|\.(ssh|gnupg|aws|kube)\/.*)$/is.test(path) ||
    /(^|\/)\.?((credentials|secrets?)(\.\w+)?|client_secret[^/]*|service[-_]account[^/]*)\.(json|ya?ml|toml|ini)$/i.test(
      path,
    ) ||
    /(^|\/)(\.?credentials|\.secrets?|\.docker\/config\.json)$/i.test(path) ||
    /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars(\.json)?|tfstate)$/i.test(path)
  );
}

/** Only 16 bits, so that it can match a prompt in a transcript and cannot confirm a guessed secret. */
export function getPromptChecksum(summary: string): number {
  return Bun.hash.crc32(summary) & 0xffff;
}

/** Returns the first line of `prompt`, masked and without control characters. */
export function summarizePrompt(prompt: string): string {
  const [firstLine = ""] = prompt.trimStart().split(/[\r\n]/, 1);
  return maskSecrets(firstLine.replace(/\p{Cc}/gu, " ").trim(), MAX_PROMPT_CHARS);
}
