appId: app.reins.desktop
directories:
  output: dist
files:
  - out/**
# node-pty ships N-API binaries, which load in Electron as they are, but not from inside an archive.
npmRebuild: false
asarUnpack:
  - node_modules/node-pty/**
  - node_modules/@napi-rs/keyring-*/**
linux:
  target: dir
  category: Development
