import { Decoder, type Iterator, type Schema, type TypeContext } from "@colyseus/schema";
import { SchemaSerializer } from "@colyseus/sdk";

/** The classes of the state that a server described last, and the bytes of that description. */
let known: { readonly description: string; readonly Root: new () => Schema; readonly types: TypeContext } | undefined;

/**
 * Colyseus makes the state's classes anew for each socket, and with hundreds of them V8 can no longer read a field
 * quickly. The classes in `shared/protocol` would not do, as a later server may have more fields.
 */
export class SharedClassesSerializer extends SchemaSerializer<Schema> {
  override handshake(bytes: Uint8Array, at?: Iterator): void {
    const description = bytes.subarray(at?.offset).join();
    if (this.state) {
      // Some other code in this program has brought its own classes.
      super.handshake(bytes, at);
    } else if (known?.description === description) {
      this.state = new known.Root();
      this.decoder = new Decoder(this.state, known.types);
    } else {
      super.handshake(bytes, at);
      known = { description, Root: this.decoder.state.constructor as new () => Schema, types: this.decoder.context };
    }
  }
}
