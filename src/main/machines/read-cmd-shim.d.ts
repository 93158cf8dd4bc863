declare module 'read-cmd-shim' {
  /** Gives the path that one of npm's Windows scripts runs, from the script's folder. */
  const readCmdShim: { sync(path: string): string };
  export default readCmdShim;
}
