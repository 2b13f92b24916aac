import { FileSource } from "./file-source.ts";

/** The files that one person sent to a server. Nothing that they wrote may lead to the server's own files. */
export class UploadsSource extends FileSource {
  protected override readonly mayReachOut = false;
}
