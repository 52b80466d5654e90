import { call, hasStatus, rating } from "@/shared/console/api";

/** Who a token stands for, or null if it does not work. */
export async function grantOf(token: string | null) {
  if (!token || !/^[ -~]+$/.test(token)) return null; // No header could carry it.
  try {
    return await call(
      rating.GET("/api/rating/me", { headers: { Authorization: `Bearer ${token}` } }),
    );
  } catch (error) {
    if (hasStatus(error, 401)) return null;
    throw error;
  }
}
