const chunk = (type: number, headerSize: number, ...children: Buffer[]) => {
  const whole = Buffer.concat([Buffer.alloc(headerSize), ...children]);
  whole.writeUInt16LE(type);
  whole.writeUInt16LE(headerSize, 2);
  whole.writeUInt32LE(whole.length, 4);
  return whole;
};

/** A `resources.arsc` with `total` strings, of which each locale, such as `ptBR`, has the first so many. */
export function resourceTable(total: number, locales: Record<string, number>) {
  const types = Object.entries({ '': total, ...locales }).map(([locale, count]) => {
    const type = chunk(0x201, 84, Buffer.alloc(total * 4, 0xff).fill(0, 0, count * 4));
    type.writeUInt32LE(total, 12);
    type.writeUInt32LE(64, 20);
    type.write(locale, 28, 'latin1');
    return type;
  });
  return chunk(2, 12, chunk(0x200, 288, ...types));
}
