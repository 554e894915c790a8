# Uses only what the Settings app of every Android version has. An emulator has no light sensor.
version: 2
name: Settings opens a page
steps:
  - stop-app: com.android.settings
  - launch: com.android.settings
  - scroll-until: Display( & touch)?
    match: regex
  - tap: Display( & touch)?
    match: regex
  - assert: Brightness level
