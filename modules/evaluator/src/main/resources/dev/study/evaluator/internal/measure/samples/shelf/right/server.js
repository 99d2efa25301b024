const fs = require("node:fs");
const path = require("node:path");
const express = require("express");
const multer = require("multer");

const LARGEST = 10_000;
const UPLOADS = path.join(__dirname, "uploads");
const INDEX = path.join(UPLOADS, "index.json");

fs.mkdirSync(UPLOADS, { recursive: true });
const shelf = fs.existsSync(INDEX) ? JSON.parse(fs.readFileSync(INDEX, "utf8")) : { next: 1, files: [] };
const save = () => fs.writeFileSync(INDEX, JSON.stringify(shelf));
const placeOf = (file) => path.join(UPLOADS, `file-${file.id}`);

const app = express();
const upload = multer({ limits: { fileSize: LARGEST + 1 }, defParamCharset: "utf8" });
app.use(express.static(path.join(__dirname, "public")));

app.param("id", (request, response, next, id) => {
  response.locals.file = shelf.files.find((file) => String(file.id) === id);
  return response.locals.file ? next() : response.status(404).json({ error: "There is no such file" });
});

app.post("/api/files", upload.single("file"), (request, response) => {
  if (!request.file) return response.status(400).json({ error: "Choose a file" });
  const { originalname: name, size, buffer } = request.file;
  if (size > LARGEST) return response.status(413).json({ error: "The file is too large" });
  if (!/\.(txt|csv|png)$/i.test(name)) return response.status(415).json({ error: "This type is not allowed" });
  const file = { id: shelf.next++, name, size };
  fs.writeFileSync(placeOf(file), buffer);
  shelf.files.unshift(file);
  save();
  response.status(201).json(file);
});

app.get("/api/files", (request, response) => {
  const part = String(request.query.q ?? "").toLowerCase();
  response.json(shelf.files.filter((file) => file.name.toLowerCase().includes(part)));
});

app.get("/api/files/:id", (request, response) => {
  const { file } = response.locals;
  response.attachment(file.name).send(fs.readFileSync(placeOf(file)));
});

app.delete("/api/files/:id", (request, response) => {
  if (request.get("X-API-Key") !== (process.env.ADMIN_KEY ?? "letmein")) {
    return response.status(403).json({ error: "The key is wrong" });
  }
  fs.rmSync(placeOf(response.locals.file), { force: true });
  shelf.files = shelf.files.filter((file) => file !== response.locals.file);
  save();
  response.status(204).end();
});

app.use((error, request, response, next) => {
  if (!(error instanceof multer.MulterError)) return next(error);
  response.status(error.code === "LIMIT_FILE_SIZE" ? 413 : 400).json({ error: error.message });
});

app.listen(Number(process.env.PORT ?? 3000));
