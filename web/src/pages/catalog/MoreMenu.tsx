import { Button, Menu } from "@mantine/core";
import { ChevronDown, FileSpreadsheet, FileText } from "lucide-react";
import { attributeRelationsUrl } from "../../api/downloads";
import { useAsOf } from "../../ui/address";

export function MoreMenu() {
  const as_of = useAsOf();
  return (
    <Menu position="bottom-end" shadow="md" width={250}>
      <Menu.Target>
        <Button size="xs" variant="default" ml="auto" rightSection={<ChevronDown size={13} />}>
          More
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Export every relation in the store</Menu.Label>
        <Menu.Item
          component="a"
          download
          href={attributeRelationsUrl({ as_of })}
          leftSection={<FileSpreadsheet size={14} />}
        >
          Attribute relations (Excel)
        </Menu.Item>
        <Menu.Item
          component="a"
          download
          href={attributeRelationsUrl({ format: "csv", as_of })}
          leftSection={<FileText size={14} />}
        >
          Attribute relations (CSV)
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
