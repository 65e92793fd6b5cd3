import { z } from "zod";

export const databaseUrl = z.string().parse(process.env.DATABASE_URL);
