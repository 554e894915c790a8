export { Button, IconButton, Segmented } from './buttons';
export { cureInWindow, errorInWindow } from './cures';
export { Dialog } from './Dialog';
export { Field, Select, Toggle } from './fields';
export { Menu, openMenu, type MenuItem } from './menu';
export { Badge, EmptyState, ErrorNotice, Notice, Section, Spinner, type Tone } from './status';
export { attempt, copy, toast, Toasts } from './toasts';
export { useImageUrl } from './use-image-url';
