import manifest from "../package.json";

/** Returns the repository's web address: `repository` in package.json, unless `override` is given. */
export function getRepositoryUrl(override?: string): string | undefined {
  const url = (override || (manifest as { repository?: string }).repository)?.replace(/(\.git)?\/*$/, "");
  // It is written unquoted into Ruby and shell source.
  if (url && !/^https?:\/\/[\w.:/-]+$/.test(url)) throw new Error(`the repository's address is not a URL: ${url}`);
  return url;
}
