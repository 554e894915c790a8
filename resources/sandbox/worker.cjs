// The thread that holds QuickJS. It is started by its path, so it is not part of the bundle.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { parentPort, receiveMessageOnPort, workerData } = require('node:worker_threads');
const { getQuickJS } = require('quickjs-emscripten');
const { answerIntl } = require('./intl.cjs');

const { answers, flag, memoryBytes } = workerData;

/** Scripts expect `http` to return its response, so the thread sleeps until the host has answered. */
function askHost(request) {
  Atomics.store(flag, 0, 0);
  parentPort.postMessage({ request });
  Atomics.wait(flag, 0, 0);
  return receiveMessageOnPort(answers).message;
}

void getQuickJS().then((quickJs) => {
  const runtime = quickJs.newRuntime({ memoryLimitBytes: memoryBytes, maxStackSizeBytes: 2 ** 18 });
  const context = runtime.newContext();
  const ports = [askHost, answerIntl].map((answer) =>
    context.newFunction(answer.name, (request) => context.newString(answer(context.getString(request)))),
  );
  const prelude = context.unwrapResult(context.evalCode(readFileSync(join(__dirname, 'prelude.js'), 'utf8')));
  const evaluate = context.unwrapResult(context.callFunction(prelude, context.undefined, ...ports));
  parentPort.on('message', (job) => {
    const given = context.newString(job);
    const result = context.unwrapResult(context.callFunction(evaluate, context.undefined, given));
    runtime.executePendingJobs().dispose();
    parentPort.postMessage({ result: context.getString(result) });
    given.dispose();
    result.dispose();
  });
  parentPort.postMessage({ result: '{}' });
});
