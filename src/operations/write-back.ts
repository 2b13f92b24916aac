import { z } from "zod";
import { CONFIRM, operation } from "./operation.ts";

export const first = operation({ name: "write page", summary: "", input: z.object(CONFIRM), run: async () => ({}) });
