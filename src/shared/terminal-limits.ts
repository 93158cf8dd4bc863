export const FONT_SIZES = { min: 8, max: 32 };
/** As base64, it still fits one message from a browser. */
export const MAX_UPLOAD_MB = 25;
export const MAX_UPLOAD_BYTES = MAX_UPLOAD_MB * 1024 * 1024;
/** Checked for one line under the pointer. */
export const MAX_REFERENCES = 40;
