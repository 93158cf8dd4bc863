export const HISTORY_API = {};

export type HistoryEvents = Record<never, never>;
