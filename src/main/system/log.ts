/** Records a fault that no caller can be told of. */
export type Log = (context: string, error: unknown) => void;
