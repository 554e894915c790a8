import { Gateway } from '@main/host/gateway';
import { dataFolder } from '@main/host/home';
import { startHttpServer } from '../http/start';

export async function withGateway<Result>(
  { longLived = false },
  body: (gateway: Gateway) => Promise<Result>,
): Promise<Result> {
  const gateway = new Gateway(dataFolder(), { longLived, startHttpServer });
  return body(gateway).finally(() => gateway.close());
}
