import { auditScreen } from '@shared/accessibility/audit';
import type { Audit } from '@shared/accessibility/model';

export const auditJob = {
  name: 'check accessibility',
  run: (screen: Parameters<typeof auditScreen>): Audit => auditScreen(...screen),
};
