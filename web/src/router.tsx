import { createRootRoute, createRoute, createRouter } from "@tanstack/react-router";
import { parseView } from "./explorer/view";
import { HomePage } from "./pages/HomePage";
import { LineagePage } from "./pages/LineagePage";
import { WelcomePage } from "./pages/WelcomePage";
import { Shell } from "./shell/Shell";
import { Failure, NotFound } from "./ui/states";

const root = createRootRoute();
const welcome = createRoute({ getParentRoute: () => root, path: "/welcome", component: WelcomePage });
const signedIn = createRoute({ getParentRoute: () => root, id: "app", component: Shell });
const home = createRoute({ getParentRoute: () => signedIn, path: "/", component: HomePage });
const lineage = createRoute({
  getParentRoute: () => signedIn,
  path: "/lineage/$assetId",
  params: {
    parse: ({ assetId }) => ({ assetId: Number(assetId) }),
    stringify: ({ assetId }) => ({ assetId: String(assetId) }),
  },
  validateSearch: parseView,
  component: LineagePage,
});

export const router = createRouter({
  routeTree: root.addChildren([welcome, signedIn.addChildren([home, lineage])]),
  defaultNotFoundComponent: () => <NotFound />,
  defaultErrorComponent: ({ error, reset }) => <Failure error={error as Error} retry={reset} />,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
