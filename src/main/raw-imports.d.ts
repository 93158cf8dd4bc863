/** A file's text, inlined when the bundle is built. */
declare module '*?raw' {
  const text: string;
  export default text;
}
