<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.paperclip_desktop.PaperclipDesktop</id>
  <name>Paperclip Desktop</name>
  <summary>Run a company of AI agents on this computer</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Paperclip Desktop authors</developer_name>
  <description>
    <p>
      Connect Claude or OpenAI, write tasks, and watch Claude Code or Codex work on them. Agents hire,
      delegate and ask you when they need a decision, within the budgets that you set.
    </p>
    <p>Your work stays on this computer, and your keys stay in its keychain.</p>
  </description>
  <url type="homepage">https://github.com/paperclip-desktop/paperclip-desktop</url>
  <launchable type="desktop-id">paperclip-desktop.desktop</launchable>
  <provides>
    <binary>paperclip-desktop</binary>
    <binary>paperclip-server</binary>
    <mediatype>x-scheme-handler/paperclip-desktop</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
