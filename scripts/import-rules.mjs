import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

// A target is a package's name, or a file's path from the repository's root.
const under = (folder) => (target) => target.startsWith(`${folder}/`);
const named =
  (...names) =>
  (target) =>
    names.includes(target);
const typesOf = (test) => (target, typeOnly) => typeOnly && test(target);

const node = (target) => target.startsWith('node:');
const sdk = named('@reins/harness-sdk');
const zod = named('zod');
const shared = under('src/shared');
const system = under('src/main/system');
const xterm = under('@xterm');
const roster = named('src/main/harness/registry.ts');
const core = (target) => /^src\/main\/(?!(harness|keeper|electron|cli)\/)/.test(target);

/** A package that no layer has a claim to. */
const library = (target) =>
  !/^(src|packages|test|scripts|\.\.|@reins|@xterm)\//.test(target) &&
  !isBuiltin(target) &&
  !named('electron', 'node-pty')(target);

const FEATURE = [node, sdk, shared, core, library, named('src/main/keeper/protocol.ts')];
/** Clients take only the types of these, which keeps zod out of their start-up. */
const schemas = (target) =>
  /^src\/shared\/(api|api-method|\w+-api|layout|names|settings|validation)\.ts/.test(target);
const sharedWithoutZod = (target, typeOnly) => shared(target) && (typeOnly || !schemas(target));
const SCREEN = [sharedWithoutZod, under('src/renderer'), library, sdk];

/** What each layer may import besides its own folder. The first pattern that matches a file names its layer. */
const LAYERS = [
  [/^packages\/harness-sdk\/src/, []],
  [/^src\/shared\/terminal(?=\/)/, [shared, zod, sdk, typesOf(xterm), named('get-east-asian-width')]],
  [/^src\/shared/, [zod, sdk]],
  [/^src\/main\/harness\/registry\.ts/, [sdk, under('src/main/harness')]],
  [/^src\/main\/harness\/[^/]+/, [sdk]],
  [/^src\/main\/system(?=\/)/, [node, sdk, shared, zod]],
  [/^src\/main\/keeper(?=\/)/, [node, shared, system, typesOf(sdk), named('node-pty', '@xterm/headless')]],
  [/^src\/main\/cli(?=\/)/, [node, sdk, sharedWithoutZod, system, library]],
  [/^src\/main\/electron(?=\/)/, [...FEATURE, named('electron')]],
  [/^src\/main\/(compose|history-indexer)\.ts/, [...FEATURE, roster]],
  [/^src\/main\/[^/]+/, FEATURE],
  [/^src\/renderer\/terminal(?=\/)/, [...SCREEN, xterm]],
  [/^src\/renderer/, SCREEN],
];

function importsOf(path, text) {
  const imports = [];
  const add = (source, typeOnly) =>
    typeof source?.value === 'string' && imports.push({ specifier: source.value, typeOnly });
  const declaration = ({ source, importKind, exportKind }) =>
    add(source, (importKind ?? exportKind) === 'type');
  new Visitor({
    ImportDeclaration: declaration,
    ExportNamedDeclaration: declaration,
    ExportAllDeclaration: declaration,
    ImportExpression: declaration,
    TSImportType: ({ source }) => add(source, true),
    CallExpression: (call) => call.callee.name === 'require' && add(call.arguments[0], false),
  }).visit(parseSync(path, text).program);
  return imports;
}

/** One sentence for each import that the file at `path` may not make. Tests may import anything. */
export function forbiddenImports(path, text) {
  if (!/\.tsx?$/.test(path) || path.includes('/__tests__/')) return [];
  const [pattern, allowed] = LAYERS.find(([pattern]) => pattern.test(path)) ?? [];
  if (!pattern) return [`${path} belongs to no layer.`];
  const ownFolder = under(pattern.exec(path)[0]);
  return importsOf(path, text)
    .filter(({ specifier, typeOnly }) => {
      const target = specifier.startsWith('.') ? posix.join(posix.dirname(path), specifier) : specifier;
      return ![ownFolder, ...allowed].some((test) => test(target, typeOnly));
    })
    .map(({ specifier }) => `${path} may not import ${specifier}.`);
}
