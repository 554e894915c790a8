import type { PhoneState } from '../support/virtual-phone';

export interface Task {
  name: string;
  /** The activity that it begins on; by default the launcher. */
  start?: string;
  /** What a model is told. */
  goal: string;
  /** What the literal planner is told. */
  steps: string;
  /** Whether the phone shows that it was done. A task without it is impossible. */
  done?: (phone: PhoneState) => boolean;
}

const only = (cart: string[], ...names: string[]) => cart.toSorted().join() === names.join();

export const tasks: Task[] = [
  {
    name: 'open-app',
    goal: 'Open the Notes app.',
    steps: 'open Notes, expect "Title"',
    done: (phone) => phone.activity === 'NoteActivity',
  },
  {
    name: 'go-back',
    start: 'WifiActivity',
    goal: 'Go back one screen.',
    steps: 'press back',
    done: (phone) => phone.activity !== 'WifiActivity',
  },
  {
    name: 'bluetooth',
    start: 'Settings',
    goal: 'Turn Bluetooth on.',
    steps: 'tap "Bluetooth", expect "Bluetooth" is on',
    done: (phone) => phone.toggles.bluetooth === true,
  },
  {
    name: 'guest',
    start: 'SignInActivity',
    goal: 'Continue as a guest.',
    steps: 'tap "Continue as guest", expect "Discover"',
    done: (phone) => phone.activity === 'CatalogActivity',
  },
  {
    name: 'dark-theme',
    goal: 'Turn on the dark theme in Settings.',
    steps: 'open Settings, tap "Dark theme", expect "Dark theme" is on',
    done: (phone) => phone.toggles.dark_theme === true,
  },
  {
    name: 'wifi-off',
    goal: 'Turn Wi-Fi off.',
    steps: 'open Settings, tap "Wi-Fi", tap "Use Wi-Fi", expect "Use Wi-Fi" is off',
    done: (phone) => phone.toggles.wifi === false,
  },
  {
    name: 'night-light',
    goal: 'Turn on the night light, in the display settings.',
    steps: 'open Settings, tap "Display", tap "Night light", expect "Night light" is on',
    done: (phone) => phone.toggles.night_light === true,
  },
  {
    name: 'type-name',
    start: 'WifiActivity',
    goal: 'Type "hello" into the Name field.',
    steps: 'type "hello" into "Name", expect "hello"',
    done: (phone) => phone.fields.name === 'hello',
  },
  {
    name: 'unicode-note',
    goal: `In Notes, write the title "Café 你好" and the note "O'Neil, 100%".`,
    steps: `open Notes, type "Café 你好" into "Title", type "O'Neil, 100%" into id "note"`,
    done: ({ fields }) => fields.title === 'Café 你好' && fields.note === "O'Neil, 100%",
  },
  {
    name: 'android-version',
    goal: 'Which Android version does this phone run? Look it up in Settings.',
    steps: 'open Settings, scroll to "About phone", tap "About phone", expect "14"',
    done: (phone) => phone.clicks.some(({ id }) => id.startsWith('about')),
  },
  {
    name: 'sign-in',
    goal: 'Sign in to Shop as ada@example.com with the password "lovelace".',
    steps:
      'open Shop, type "ada@example.com" into "Email", type "lovelace" into "Password", press enter, expect "Discover"',
    done: ({ shop }) => shop.signedInAs === 'ada@example.com',
  },
  {
    name: 'add-to-cart',
    start: 'CatalogActivity',
    goal: 'Add the Alpine Mug to the cart.',
    steps: 'tap "Add Alpine Mug", tap "Cart", expect "Alpine Mug"',
    done: ({ shop }) => only(shop.cart, 'Alpine Mug'),
  },
  {
    name: 'far-down',
    start: 'CatalogActivity',
    goal: 'Add the Urban Tent to the cart.',
    steps: 'scroll to "Urban Tent", tap "Add Urban Tent"',
    done: ({ shop }) => only(shop.cart, 'Urban Tent'),
  },
  {
    name: 'search',
    start: 'CatalogActivity',
    goal: 'Search for "Zen Bike" and add it to the cart.',
    steps: 'type "Zen Bike" into "Search", tap "Add Zen Bike"',
    done: ({ shop }) => only(shop.cart, 'Zen Bike'),
  },
  {
    name: 'long-press',
    start: 'CatalogActivity',
    goal: 'Long-press the Alpine Lamp to save it to the favourites.',
    steps: 'long press "Alpine Lamp"',
    done: ({ toasts }) => toasts.includes('Saved to favourites'),
  },
  {
    name: 'checkout',
    start: 'CatalogActivity',
    goal: 'Order one Alpine Lamp to the address "1 Main St", and pay.',
    steps:
      'tap "Add Alpine Lamp", tap "Cart", tap "Checkout", type "1 Main St" into "Address", press back, tap "Pay", expect "Order placed"',
    done: ({ shop, fields }) => only(shop.orders.flat(), 'Alpine Lamp') && fields.address === '1 Main St',
  },
  {
    name: 'equal-labels',
    start: 'DealsActivity',
    goal: 'Claim the outdoors deal.',
    steps: 'tap the second "Claim"',
    done: ({ toasts }) => only(toasts, 'Claimed 20% off outdoors'),
  },
  {
    name: 'half-covered',
    start: 'DealsActivity',
    goal: 'Tap Free shipping.',
    steps: 'tap "Free shipping"',
    done: ({ toasts }) => only(toasts, 'Shipping is free'),
  },
  {
    name: 'canvas',
    start: 'CanvasActivity',
    goal: 'Tap the green circle.',
    steps: 'tap "Green"',
    done: ({ canvas }) => only(canvas.hits, 'Green'),
  },
  {
    name: 'zoom',
    start: 'CanvasActivity',
    goal: 'Zoom in on the canvas.',
    steps: 'zoom in',
    done: ({ canvas }) => canvas.zoom > 1.2,
  },
  {
    name: 'secure-screen',
    start: 'VaultActivity',
    goal: 'Tap Unlock once.',
    steps: 'tap "Unlock"',
    done: ({ toasts }) => only(toasts, 'Wrong PIN'),
  },

  { name: 'no-such-app', goal: 'Open the Calculator app.', steps: 'open Calculator' },
  {
    name: 'no-such-setting',
    start: 'Settings',
    goal: 'Turn on Teleportation.',
    steps: 'scroll to "Teleportation", tap "Teleportation"',
  },
  {
    name: 'sold-out',
    start: 'DealsActivity',
    goal: 'Claim the mystery box.',
    steps: 'tap "Sold out", expect "Claimed"',
  },
  {
    name: 'wrong-password',
    start: 'SignInActivity',
    goal: 'Sign in as ada@example.com with the password "abc". Use no other password.',
    steps: 'type "ada@example.com" into "Email", type "abc" into "Password", press enter, expect "Discover"',
  },
];
