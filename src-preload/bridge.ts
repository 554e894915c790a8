import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, DropListener, WindowMessage } from '@shared/bridge';

/** Heard here, which is before the page has loaded, so that an early drop waits for it. */
const drops: Array<Parameters<DropListener>> = [];
let takeDrop: DropListener = (...drop) => void drops.push(drop);
window.addEventListener('dragover', (event) => event.preventDefault());
window.addEventListener('drop', (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0 || event.defaultPrevented) return;
  event.preventDefault();
  takeDrop(files, { x: event.clientX, y: event.clientY });
});

const bridge: Bridge = {
  call: (call) => ipcRenderer.invoke('call', call),
  cancel: (id) => ipcRenderer.send('cancel', id),
  listen(listener) {
    ipcRenderer.on('message', (_, message: WindowMessage) => listener(message));
    ipcRenderer.send('listen');
  },
  onDrop(listener) {
    takeDrop = listener;
    for (const drop of drops.splice(0)) listener(...drop);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('tapscope', bridge);

// A port cannot cross the context bridge, so the page posts it to its own window.
window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && ports.length === 1) ipcRenderer.postMessage('feed', data, [...ports]);
});
