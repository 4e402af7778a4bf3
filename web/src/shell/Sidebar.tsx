import { Link, useLocation } from "@tanstack/react-router";
import { Library, Workflow } from "lucide-react";

const SCREENS = [
  { label: "Catalog", icon: Library, to: "/catalog", covers: /^\/(catalog|lineage\/)/ },
  { label: "Lineage", icon: Workflow, to: "/lineage", covers: /^\/lineage$/ },
] as const;

export function Sidebar() {
  const path = useLocation({ select: (location) => location.pathname });
  return (
    <nav className="sidebar" aria-label="Screens">
      {SCREENS.map(({ label, icon: Icon, to, covers }) => (
        <Link key={label} to={to} data-current={covers.test(path) || undefined}>
          <Icon size={18} aria-hidden />
          {label}
        </Link>
      ))}
    </nav>
  );
}
