appId: app.reins.desktop
directories:
  output: dist
  buildResources: resources
artifactName: Reins-${version}-${os}-${arch}.${ext}
publish: null

files:
  - bin/**
  - out/**
  - "!out/compiled"
  - "!**/*.{map,d.ts,d.mts,d.cts,pdb}"
  - "!node_modules/@earendil-works/*/examples"
  - "!node_modules/{openai,zod,@anthropic-ai/sdk}/src"
# node-pty ships N-API binaries, which load in Electron as they are.
npmRebuild: false
# What the system loads or runs cannot be inside an archive.
asarUnpack:
  - node_modules/node-pty/**
  - node_modules/@napi-rs/keyring-*/**
  - node_modules/@anthropic-ai/sandbox-runtime/vendor/**
electronLanguages: [en, en-US]

electronFuses:
  # The keeper, the other helpers and the reins command are this binary, run as Node.
  runAsNode: true
  # Off, this would also take NODE_EXTRA_CA_CERTS from the assistant and from sandboxed agents.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Flipping a fuse breaks the signature, and Apple silicon runs nothing without one.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  target: { target: dmg, arch: [arm64, x64] }

linux:
  category: Development
  # "reins" is the command.
  executableName: reins-desktop
  maintainer: The Reins maintainers
  synopsis: A terminal host for coding agents
  target: [AppImage, deb]
deb:
  recommends: [git, openssh-client, bubblewrap, socat]

win:
  target: nsis
nsis:
  oneClick: true
  perMachine: false
