<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.triage.Triage</id>
  <name>Triage</name>
  <summary>Sort your email and SMS into spam and ham, and see why</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Triage authors</developer_name>
  <description>
    <p>
      Triage reads mail accounts, mailboxes and SMS backups, and learns what is spam from the messages that you label.
      It tints each word by how far it pushed the verdict, and lists the strongest evidence each way.
    </p>
    <p>Your messages stay on your own computer: Triage talks to no one but your own mail server.</p>
  </description>
  <launchable type="desktop-id">org.triage.Triage.desktop</launchable>
  <provides>
    <binary>triage</binary>
    <binary>triage-window</binary>
    <mediatype>application/mbox</mediatype>
    <mediatype>message/rfc822</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
