/**
 * Thrown by an adapter for a payload or a script that it should understand and does not, as after a host's update.
 * The output stays unchanged, and `pith doctor` reports the message, which must not quote the payload.
 */
export class UnrecognizedFormatError extends Error {}
