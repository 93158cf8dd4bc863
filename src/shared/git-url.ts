/** Tells a repository's address, with a scheme or as `user@host:path`, from a folder. */
export function isGitUrl(source: string): boolean {
  return /^((https?|ssh|git|file):\/\/[^-]|\w[\w.-]*@\w[\w.-]*:)/.test(source);
}
