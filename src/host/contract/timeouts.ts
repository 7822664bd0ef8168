/** The timeout of a hook that does not wait for the user. It covers a huge output or a first snapshot. */
export const HOOK_SECONDS = 60;
/** The timeout of a hook that waits while the user reviews an edit. */
export const REVIEW_SECONDS = 600;
