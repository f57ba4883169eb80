declare module 'seek-bzip' {
  export interface Input {
    readByte(): number;
    read(buffer: Uint8Array, offset: number, length: number): number;
    seek(position: number): void;
  }

  const Bunzip: {
    /** Reads the stream's header, and then unpacks and checks the block that starts at a bit. */
    decodeBlock(input: Input, bit: number, output: { writeByte(byte: number): void }): void;
  };
  export default Bunzip;
}
