# Read from dist/stage, which scripts/dist.ts fills.
appId: app.tapscope.console
productName: Tapscope
directories:
  output: ..
  buildResources: build
icon: resources/icon.png
artifactName: ${name}-${version}-${os}-${arch}.${ext}
files:
  - '**/*'
  - .runtime/scrcpy-server
  - .runtime/u2.jar
# usb and sharp ship Node-API builds, which load in Electron as they are.
npmRebuild: false
asarUnpack:
  - node_modules/{usb,sharp}/**
  - node_modules/{@img,@emnapi}/**
  - node_modules/tslib/**
extraResources:
  - LICENSE
  - licenses
  - THIRD-PARTY-NOTICES.md
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true
linux:
  executableName: tapscope
  category: Development
  target: [AppImage, tar.gz]
mac:
  # Ad hoc, without which macOS calls an arm64 download damaged.
  identity: '-'
  hardenedRuntime: false
  category: public.app-category.developer-tools
  target: [dmg, zip]
win:
  target: [nsis, zip]
  extraFiles:
    - from: resources/windows
      to: bin
