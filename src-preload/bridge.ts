import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, WindowMessage } from '@shared/bridge';

const bridge: Bridge = {
  call: (call) => ipcRenderer.invoke('call', call),
  cancel: (id) => ipcRenderer.send('cancel', id),
  listen(listener) {
    ipcRenderer.on('message', (_, message: WindowMessage) => listener(message));
    ipcRenderer.send('listen');
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('tapscope', bridge);

// A port cannot cross the context bridge, so the page posts it to its own window.
window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && ports.length === 1) ipcRenderer.postMessage('feed', data, [...ports]);
});
