import { z } from "zod";
import { CONFIRM, operation } from "./operation.ts";

export const first = operation({ name: "task add", summary: "", input: z.object(CONFIRM), run: async () => ({}) });
