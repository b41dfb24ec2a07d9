import type { RoleClass } from "../../../model/elements.js";

/** AtspiRole, in order. Toolkits translate the names that they report, so the number is what is read. */
const NAMES = `invalid,accelerator label,alert,animation,arrow,calendar,canvas,check box,check menu item,color chooser,
column header,combo box,date editor,desktop icon,desktop frame,dial,dialog,directory pane,drawing area,file chooser,
filler,focus traversable,font chooser,frame,glass pane,html container,icon,image,internal frame,label,
layered pane,list,list item,menu,menu bar,menu item,option pane,page tab,page tab list,panel,
password text,popup menu,progress bar,push button,radio button,radio menu item,root pane,row header,scroll bar,
scroll pane,separator,slider,spin button,split pane,status bar,table,table cell,table column header,table row header,
tearoff menu item,terminal,text,toggle button,tool bar,tool tip,tree,tree table,unknown,viewport,window,
extended,header,footer,paragraph,ruler,application,autocomplete,editbar,embedded,entry,
chart,caption,document frame,heading,page,section,redundant object,form,link,input method window,
table row,tree item,document spreadsheet,document presentation,document text,document web,document email,comment,
list box,grouping,image map,notification,info bar,level bar,title bar,block quote,audio,video,definition,article,
landmark,log,marquee,math,rating,timer,static,math fraction,math root,subscript,superscript,description list,
description term,description value,footnote,content deletion,content insertion,mark,suggestion,push button menu,
switch`.split(/,\s*/);

const CLASSES: Partial<Record<RoleClass, string[]>> = {
  button: ["push button", "push button menu"],
  toggle: ["toggle button", "switch"],
  checkbox: ["check box"],
  radio: ["radio button"],
  popup: ["combo box"],
  menu_item: ["menu item", "check menu item", "radio menu item", "tearoff menu item"],
  link: ["link"],
  text_input: ["entry", "text", "password text", "editbar", "terminal"],
  spin_button: ["spin button"],
  slider: ["slider", "dial"],
  tab: ["page tab"],
  menu: ["menu", "menu bar", "popup menu"],
  list: ["list", "list box", "page tab list", "description list"],
  list_item: ["list item", "tree item"],
  table: ["table", "tree", "tree table"],
  cell: ["table cell", "table column header", "table row header", "column header", "row header"],
  text: ["label", "static", "caption", "accelerator label"],
  heading: ["heading"],
  image: ["image", "icon", "animation"],
  progress: ["progress bar", "level bar"],
  scroll_bar: ["scroll bar"],
  scroll_area: ["scroll pane"],
  toolbar: ["tool bar"],
  document: NAMES.filter((name) => name.startsWith("document ")),
  window: ["frame", "window", "dialog", "alert", "file chooser", "color chooser", "font chooser"],
  group: [
    ...["filler", "panel", "section", "viewport", "grouping", "separator", "paragraph", "landmark", "redundant object"],
    ...["split pane", "layered pane", "root pane", "glass pane", "html container", "table row", "invalid", "unknown"],
  ],
};

/** The bits of `RoleTrait` in native/linux/atspi/walk.hh. */
export const Trait = {
  layout: 1,
  caption: 2,
  scrolls: 4,
  folds: 8,
  secret: 16,
  field: 32,
  tab: 64,
  scrollBar: 128,
  button: 256,
  holdsMenu: 512,
} as const;

const TRAITS: Record<keyof typeof Trait, (name: string, roleClass: RoleClass) => boolean> = {
  layout: (name, roleClass) => roleClass === "group" && name !== "paragraph",
  caption: (_, roleClass) => roleClass === "text" || roleClass === "image",
  scrolls: (name, roleClass) => name === "viewport" || ["scroll_area", "document", "table"].includes(roleClass),
  folds: (_, roleClass) => ["menu", "menu_item", "popup", "tab"].includes(roleClass),
  secret: (name) => name === "password text",
  field: (_, roleClass) => ["text_input", "spin_button", "cell", "popup"].includes(roleClass),
  tab: (_, roleClass) => roleClass === "tab",
  scrollBar: (_, roleClass) => roleClass === "scroll_bar",
  button: (_, roleClass) => ["button", "toggle", "checkbox", "radio"].includes(roleClass),
  holdsMenu: (name, roleClass) => name === "menu" || roleClass === "menu_item",
};

export interface Role {
  name: string;
  roleClass: RoleClass;
  traits: number;
}

const ROLES = NAMES.map((name): Role => {
  const classes = Object.keys(CLASSES) as RoleClass[];
  const roleClass = classes.find((candidate) => CLASSES[candidate]?.includes(name)) ?? "other";
  const traits = (Object.keys(Trait) as (keyof typeof Trait)[]).filter((trait) => TRAITS[trait](name, roleClass));
  return { name, roleClass, traits: traits.reduce((bits, trait) => bits | Trait[trait], 0) };
});

export const ROLE_TRAITS: Uint16Array = Uint16Array.from(ROLES, ({ traits }) => traits);

export function roleOf(number: number): Role {
  return ROLES[number] ?? { name: "unknown", roleClass: "other", traits: 0 };
}
