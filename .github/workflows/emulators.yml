name: Emulators
on:
  workflow_dispatch:
  schedule:
    - cron: '17 3 * * 1'
permissions:
  contents: read
jobs:
  self-test:
    strategy:
      fail-fast: false
      matrix:
        api: [26, 30, 34, 36]
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    env:
      TAPSCOPE_HOME: ${{ github.workspace }}/evidence/home
      ELECTRON_DISABLE_SANDBOX: '1'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci --no-audit --no-fund
      - name: Make room for the 7.4 GB that an AVD needs
        run: sudo rm -rf /usr/share/dotnet /opt/ghc /usr/local/.ghcup /usr/local/lib/android/sdk/ndk
      - name: Let the emulator use KVM
        run: sudo chmod 666 /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api }}
          arch: x86_64
          target: google_apis
          # Without a profile the screen is 320×640.
          profile: pixel_5
          # A phone has its animations on.
          disable-animations: false
          script: bash .ci/on-device
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: evidence-api-${{ matrix.api }}
          path: |
            evidence/*.*
            evidence/home/runs
