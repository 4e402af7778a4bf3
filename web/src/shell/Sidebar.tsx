import { Link, useLocation } from "@tanstack/react-router";
import { Workflow } from "lucide-react";

const SCREENS = [{ label: "Lineage", icon: Workflow, to: "/", covers: /^\/($|lineage\/)/ }] as const;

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
