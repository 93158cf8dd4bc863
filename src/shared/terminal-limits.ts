export const FONT_SIZES = { min: 8, max: 32 };
/** As base64, it still fits one message from a browser. */
export const MAX_UPLOAD_MB = 25;
export const MAX_UPLOAD_BYTES = MAX_UPLOAD_MB * 1024 * 1024;
/** Checked for one line under the pointer. */
export const MAX_REFERENCES = 40;

export const COLUMNS = { min: 2, max: 1000 };
export const ROWS = { min: 1, max: 500 };

const within = (count: number, { min, max }: typeof ROWS) => Math.max(min, Math.min(max, Math.floor(count)));

/** The nearest size that a terminal may have. */
export const allowedSize = (cols: number, rows: number) => ({
  cols: within(cols, COLUMNS),
  rows: within(rows, ROWS),
});
