const buttons = document.querySelectorAll("button");
for (const button of buttons) {
  button.onclick = async () => {
    const label = button.textContent;
    button.textContent = button.dataset.busy;
    for (const other of buttons) other.disabled = true;
    try {
      const reply = await fetch(`/${button.dataset.action}`, { method: "POST" });
      if (!reply.ok) throw new Error(await reply.text());
      if (button.dataset.action !== "quit") location.replace(`/?tried=${Date.now()}`);
    } catch (error) {
      document.getElementById("outcome").textContent = `That did not work. ${error.message}`;
      button.textContent = label;
      for (const other of buttons) other.disabled = false;
    }
  };
}
