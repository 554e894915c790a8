import { createPublicKey, type KeyObject, publicDecrypt } from 'node:crypto';

const MODULUS = { start: 8, end: 264 };
const EXPONENT_AT = 520;
/** The DER prefix that says "a SHA-1 digest follows": the token stands in for the digest. */
const SHA1_PREFIX = Buffer.from('3021300906052b0e03021a05000414', 'hex');

/** Reads Android's own key format: base64 of little-endian numbers, then a name. */
export function readPublicKey(payload: Buffer): KeyObject {
  const key = Buffer.from(String(payload).split(/[ \0]/)[0] ?? '', 'base64');
  const number = (start: number, end: number): string =>
    key.subarray(start, end).reverse().toString('base64url');
  const jwk = { kty: 'RSA', n: number(MODULUS.start, MODULUS.end), e: number(EXPONENT_AT, EXPONENT_AT + 3) };
  return createPublicKey({ key: jwk, format: 'jwk' });
}

export function isSignedBy(key: KeyObject, token: Buffer, signature: Buffer): boolean {
  try {
    return publicDecrypt(key, signature).equals(Buffer.concat([SHA1_PREFIX, token]));
  } catch {
    return false;
  }
}
