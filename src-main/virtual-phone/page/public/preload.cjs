// Hands the page its port to the main process, and nothing else.
require('electron').ipcRenderer.on('port', (event) => window.postMessage('port', '*', event.ports));
