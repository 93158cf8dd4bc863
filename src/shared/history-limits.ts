export const MAX_RESULTS = 1000;
export const MAX_MESSAGES_PER_READ = 100;
export const MAX_SEARCH_LENGTH = 500;
export const MAX_USAGE_DAYS = 3660;
