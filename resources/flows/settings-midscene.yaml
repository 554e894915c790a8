# A Midscene script. Its targets are labels, so the tree finds them with no model.
android:
  launch: com.android.settings

tasks:
  - name: Rename the network
    flow:
      - aiTap: Wi-Fi
      - aiInput: Name
        value: Analytical Engine
      - recordToReport: The new name
      - AndroidBackButton:
