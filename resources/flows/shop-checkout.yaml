# Signs in to the virtual phone's shop and buys a mug. Clearing the app and paying are guarded, so without a window it needs --yes.
version: 1
name: Shop checkout
env:
  EMAIL: ada@example.com
  SHOP_PASSWORD: lovelace1815
steps:
  - apps.clear: com.example.shop
  - launch: com.example.shop
  - input: ${EMAIL}
    target: { id: email }
  - input: ${SHOP_PASSWORD}
    target: { id: password }
    secret: true
  - tap: Sign in
  - tap: { desc: Add Alpine Mug }
  - tap: Cart
  - tap: Checkout
  - input: 12 Analytical Row
    target: Address
  - tap: Pay
  - assert: Order placed
