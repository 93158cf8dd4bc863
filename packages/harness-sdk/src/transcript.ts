/** A folder of the CLI's own: the variable's value if it is set, and else the user's home, then a path below. */
export interface CliFolder {
  readonly env: string;
  /** Below the variable's value. */
  readonly inEnv?: string;
  readonly inHome: string;
}

export interface TranscriptAdapter {
  readonly root: CliFolder;
  /**
   * A glob below the root that matches the saved conversation with this id, which may end in `*`. Without
   * it, a conversation counts as saved once it has had a turn.
   */
  pattern?(id: string): string;
}
